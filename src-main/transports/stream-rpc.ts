// JSON-RPC over a stream. A peer that sends anything else is cut off.
import type { Duplex } from 'node:stream'
import {
  createJSONRPCSuccessResponse,
  JSONRPCClient,
  JSONRPCServer,
  JSONRPCServerAndClient,
} from 'json-rpc-2.0'
import type { LabEvent, Outcome, Transport } from '../contract/api'
import { MEMBER_LIMITS } from '../model/member-limits'
import { notice, type Problem } from '../model/notices'
import type { Budget, Spender } from './budget'
import { encode, MessageReader, TooLong } from './messages'

const LAST_WORDS_MS = 1000

function write(stream: Duplex, message: object): void {
  if (!stream.writable) throw new Error('closed')
  stream.cork()
  for (const part of encode(message)) stream.write(part)
  stream.uncork()
}

function peerOver(stream: Duplex, send: (message: object) => void): JSONRPCServerAndClient {
  const peer = new JSONRPCServerAndClient(new JSONRPCServer(), new JSONRPCClient(send), {
    errorListener() {},
  })
  stream.on('error', () => stream.destroy()).on('close', () => peer.rejectAllPendingRequests('closed'))
  return peer
}

function readEagerly(
  stream: Duplex,
  reader: MessageReader,
  receive: (message: object) => Promise<void>,
): void {
  const cutOff = () => stream.destroy()
  stream.on('data', (chunk: Buffer) => {
    try {
      for (const message of reader.push(chunk)) receive(message).catch(cutOff)
    } catch {
      cutOff()
    }
  })
  // Whatever greeted the peer has left the stream paused.
  stream.resume()
}

/** The controller's end of one client's connection. Only a member's has a `budget`. */
class Served implements Spender {
  private readonly reader = new MessageReader(MEMBER_LIMITS.requestBytes)
  private readonly peer: JSONRPCServerAndClient
  private readonly underWay = { calls: 0, bytes: 0 }

  constructor(
    private readonly stream: Duplex,
    private readonly session: Transport,
    private readonly budget: Budget | undefined,
  ) {
    const peer = (this.peer = peerOver(stream, (message) => this.send(message)))
    let subscribed = false
    peer.addMethod('call', ({ method, input }: { method: string; input: unknown }) =>
      this.call(method, input),
    )
    peer.addMethod('subscribe', () => {
      if (!subscribed) session.onEvent((event) => peer.notify('event', event))
      subscribed = true
    })
    if (budget) void this.readInTurns(budget).catch(() => stream.destroy())
    else readEagerly(stream, this.reader, (message) => this.receive(message))
  }

  heldBytes(): number {
    return this.reader.held + this.underWay.bytes + this.stream.writableLength
  }

  end(why: Problem): void {
    this.peer.notify('end', why)
    // A client whose next write failed would never read why.
    this.stream.end()
    setTimeout(() => this.stream.destroy(), this.stream.writableLength > 0 ? 0 : LAST_WORDS_MS).unref()
  }

  private send(message: object): void {
    write(this.stream, message)
    this.budget?.check()
  }

  private async call(method: string, input: unknown): Promise<Outcome> {
    const most = MEMBER_LIMITS.callsAtOnce
    if (this.budget && this.underWay.calls >= most) return { problem: notice('tooManyCalls', { most }) }
    this.underWay.calls++
    return this.session.request(method, input).finally(() => this.underWay.calls--)
  }

  private async receive(message: object): Promise<void> {
    if (message instanceof TooLong) {
      const problem = notice('requestTooLarge', { bytes: MEMBER_LIMITS.requestBytes })
      if (message.id === undefined) return this.end(problem)
      return this.send(createJSONRPCSuccessResponse(message.id, { problem }))
    }
    const bytes = this.reader.held
    this.underWay.bytes += bytes
    await this.peer.receiveAndSend(message).finally(() => (this.underWay.bytes -= bytes))
  }

  /** One request in a turn, so that each reply is counted before more are made, and others are served meanwhile. */
  private async readInTurns(budget: Budget): Promise<void> {
    const { stream, reader } = this
    budget.spenders.add(this)
    stream.once('close', () => budget.spenders.delete(this))
    for await (const chunk of stream as AsyncIterable<Buffer>) {
      for (const message of stream.writable ? reader.push(chunk) : []) {
        this.receive(message).catch(() => stream.destroy())
        await new Promise(setImmediate)
        if (!stream.writable) break
      }
      budget.check()
    }
  }
}

/** Returns the function that tells the client why its connection ends, and cuts it. */
export function serveOver(stream: Duplex, session: Transport, budget?: Budget): (why: Problem) => void {
  const served = new Served(stream, session, budget)
  return (why) => served.end(why)
}

export function transportOver(stream: Duplex): Transport {
  const peer = peerOver(stream, (message) => write(stream, message))
  const listeners = new Set<(event: LabEvent) => void>()
  let ending: Problem = notice('controllerGone', {})
  peer.addMethod('event', (event: LabEvent) => listeners.forEach((listener) => listener(event)))
  peer.addMethod('end', (why: Problem) => void (ending = why))
  readEagerly(stream, new MessageReader(), (message) => peer.receiveAndSend(message))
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
