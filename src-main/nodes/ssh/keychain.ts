/** Seals text so that only this account on this computer can open it. */
export interface Keychain {
  seal(text: string): Uint8Array
  open(sealed: Uint8Array): string
}
