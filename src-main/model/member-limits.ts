// What one member may ask of the controller. The lab's first admin is held only to the size of a request.
const MiB = 1024 ** 2

export const MEMBER_LIMITS = {
  keys: 20,
  connections: 32,
  requestBytes: 32 * MiB,
  /** On one connection. */
  callsAtOnce: 256,
  /** Requests under way and replies not yet read, over all the connections of one key. */
  heldBytes: 128 * MiB,
  /** So many at once, and then `perMinute`. */
  submissions: { atOnce: 10_000, perMinute: 600 },
  uploadBytes: 50 * 1024 * MiB,
}
