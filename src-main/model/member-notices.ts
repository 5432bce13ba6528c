type None = Record<string, never>

export interface MemberNotices {
  unknownKey: None
  ownerOnly: None
  tooManyValues: { most: number }
  notAPublicKey: { text: string }
  privateKeyGiven: None
  certificateGiven: None
  weakKey: { kind: string }
  keyTaken: { fingerprint: string; name: string }
  keyOpensAccount: { fingerprint: string }
  keyIsLabyards: { fingerprint: string }
  noSuchKey: { fingerprint: string; name: string }
  tooManyKeys: { most: number }
  keysNotWritten: { detail: string }
  tooManyConnections: { most: number }
  requestTooLarge: { bytes: number }
  tooManyCalls: { most: number }
  tooMuchHeld: { bytes: number }
  submittingTooFast: { atOnce: number; perMinute: number }
  uploadSpaceFull: { bytes: number }
  runsAsSubmitter: { member: string }
  notYourAccount: { id: number }
  noFilesAtGate: { path: string }
  noTransfersAtGate: None
  notAtGate: { command: string }
  openQuote: None
}

export interface MemberAuditEntries {
  keyAdded: { name: string; fingerprint: string }
  keyRemoved: { name: string; fingerprint: string }
}
