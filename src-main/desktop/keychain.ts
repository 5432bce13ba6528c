import { safeStorage } from 'electron'
import type { Keychain } from '../nodes/ssh/keychain'

/** Without a keyring, Electron on Linux "encrypts" with a password that is the same everywhere. */
const isPretence = () =>
  process.platform === 'linux' && ['basic_text', 'unknown'].includes(safeStorage.getSelectedStorageBackend())

export const systemKeychain = (): Keychain => ({
  isAvailable: () => !isPretence() && safeStorage.isEncryptionAvailable(),
  seal: (text) => safeStorage.encryptString(text),
  open: (sealed) => safeStorage.decryptString(Buffer.from(sealed)),
})
