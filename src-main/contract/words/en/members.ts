import type { MemberAuditEntries, MemberNotices } from '../../../model/member-notices'
import type { Words } from '../catalogue'

export const memberNotices: Words<MemberNotices> = {
  unknownKey: () => 'Your key is no member’s in this lab. Ask an admin to add it.',
  ownerOnly: () => 'Only the lab’s first admin can do that.',
}

export const memberAuditEntries: Words<MemberAuditEntries> = {
  keyAdded: ({ name, fingerprint }) => `Added the key ${fingerprint} for ${name}.`,
}
