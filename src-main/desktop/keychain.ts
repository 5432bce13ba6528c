import type { Keychain } from '../nodes/ssh/keychain'

export const systemKeychain = (): Keychain | undefined => undefined
