type None = Record<string, never>

export interface MemberNotices {
  unknownKey: None
  ownerOnly: None
}

export interface MemberAuditEntries {
  keyAdded: { name: string; fingerprint: string }
}
