import { Refusal } from '../../model/notices'
import { Unpacker, type Parcel, type Piece } from '../../model/parcels'

/** A client sends a few parcels ahead, and one that sends this many is not waiting for answers. */
const MOST_WAITING = 32

/** Turns the parcels that a client pushes into pieces that are pulled. A push resolves once it has been used. */
export class Inbox {
  private readonly waiting: { parcel: Parcel | null; resolve: () => void; reject: (error: Error) => void }[] =
    []
  private wake = () => {}
  private failure: Error | undefined

  /** Null is the end. */
  push(parcel: Parcel | null): Promise<void> {
    if (this.waiting.length >= MOST_WAITING)
      this.fail(new Refusal('tooManyTransfers', { most: MOST_WAITING }))
    if (this.failure) return Promise.reject(this.failure)
    this.wake()
    return new Promise((resolve, reject) => this.waiting.push({ parcel, resolve, reject }))
  }

  fail(error: Error): void {
    this.failure ??= error
    for (const { reject } of this.waiting.splice(0)) reject(this.failure)
    this.wake()
  }

  async *pieces(): AsyncGenerator<Piece> {
    const unpacker = new Unpacker()
    for (;;) {
      if (this.failure) throw this.failure
      const [next] = this.waiting
      if (!next) {
        await new Promise<void>((wake) => (this.wake = wake))
        continue
      }
      if (next.parcel) yield* unpacker.open(next.parcel)
      else unpacker.end()
      this.waiting.shift()?.resolve()
      if (!next.parcel) return
    }
  }
}
