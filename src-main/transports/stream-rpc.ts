import type { Duplex } from 'node:stream'
import { JSONRPCClient, JSONRPCServer, JSONRPCServerAndClient } from 'json-rpc-2.0'
import type { LabEvent, Outcome, Transport } from '../contract/api'
import { notice, type Problem } from '../model/notices'
import { encode, MessageReader } from './messages'

const MAX_REQUEST_LENGTH = 32 * 1024 * 1024

/** JSON-RPC. A peer that sends anything else is cut off. */
function peerOver(stream: Duplex, maxLength?: number): JSONRPCServerAndClient {
  const send = (message: object) => {
    if (!stream.writable) throw new Error('closed')
    stream.cork()
    for (const part of encode(message)) stream.write(part)
    stream.uncork()
  }
  const peer = new JSONRPCServerAndClient(new JSONRPCServer(), new JSONRPCClient(send), {
    errorListener() {},
  })
  const cutOff = () => stream.destroy()
  stream.on('error', cutOff).on('close', () => peer.rejectAllPendingRequests('closed'))
  const reader = new MessageReader(maxLength)
  stream.on('data', (chunk: Buffer) => {
    try {
      for (const message of reader.push(chunk)) peer.receiveAndSend(message).catch(cutOff)
    } catch {
      cutOff()
    }
  })
  // Whatever greeted the peer has left the stream paused.
  stream.resume()
  return peer
}

/** Returns the function that tells the client why its connection ends, and cuts it. */
export function serveOver(stream: Duplex, session: Transport): (why: Problem) => void {
  const peer = peerOver(stream, MAX_REQUEST_LENGTH)
  let subscribed = false
  peer.addMethod('call', ({ method, input }: { method: string; input: unknown }) =>
    session.request(method, input),
  )
  peer.addMethod('subscribe', () => {
    if (!subscribed) session.onEvent((event) => peer.notify('event', event))
    subscribed = true
  })
  return (why) => {
    peer.notify('end', why)
    stream.destroy()
  }
}

export function transportOver(stream: Duplex): Transport {
  const peer = peerOver(stream)
  const listeners = new Set<(event: LabEvent) => void>()
  peer.addMethod('event', (event: LabEvent) => listeners.forEach((listener) => listener(event)))
  let ending: Problem = notice('controllerGone', {})
  peer.addMethod('end', (why: Problem) => void (ending = why))
  return {
    async request(method, input) {
      try {
        return (await peer.request('call', { method, input })) as Outcome
      } catch {
        return { problem: ending }
      }
    },
    onEvent(listener) {
      listeners.add(listener)
      peer.notify('subscribe', {})
      return () => listeners.delete(listener)
    },
  }
}
