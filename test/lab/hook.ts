import { once } from 'node:events'
import { createServer } from 'node:http'
import { text } from 'node:stream/consumers'

/** A webhook on loopback that keeps what it is sent. With a null `status` it never answers. */
export async function startHook(lab) {
  const hook = { posts: [], status: 200, headers: {} }
  const server = createServer(async (request, response) => {
    const raw = await text(request)
    hook.posts.push({ path: request.url, headers: request.headers, raw, ...JSON.parse(raw || '{}') })
    if (hook.status) response.writeHead(hook.status, hook.headers).end('ok')
  }).listen(0, '127.0.0.1')
  await once(server, 'listening')
  const close = () => {
    server.closeAllConnections()
    server.close()
  }
  lab.cleanups.push(close)
  const host = `127.0.0.1:${server.address().port}`
  return Object.assign(hook, { close, host, url: `http://${host}/hooks/s3cret` })
}
