import { request as plainRequest } from 'node:http'
import { request as secureRequest } from 'node:https'
import type { HttpPost } from '../controller/alerts/webhook'

/** Not `fetch`, which refuses a URL with a password and quotes the URL in its errors. */
export const httpPost: HttpPost = (url, { id, body }, signal) =>
  new Promise((resolve) => {
    const fail = ({ code }: NodeJS.ErrnoException) => resolve({ errorCode: code ?? 'EFAILED' })
    const headers = { 'Content-Type': 'application/json', 'User-Agent': 'Labyard', 'Idempotency-Key': id }
    const request = url.startsWith('https:') ? secureRequest : plainRequest
    try {
      request(url, { method: 'POST', headers, signal, agent: false }, (response) => {
        const retryAfterSeconds = Number(response.headers['retry-after']) || 0
        resolve({ status: response.statusCode ?? 0, retryAfterSeconds })
        // The answer's body is not needed, and may never end.
        response.destroy()
      })
        .on('error', fail)
        // An answer that switches protocols comes as neither a response nor an error.
        .on('close', () => resolve({ errorCode: 'ECONNRESET' }))
        .end(body)
    } catch (error) {
      fail(error as NodeJS.ErrnoException)
    }
  })
