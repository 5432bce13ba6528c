import type { DataAuditEntries, DataNotices } from '../../../model/data-notices'
import type { Words } from '../catalogue'

export const dataNotices: Words<DataNotices> = {}
export const dataAuditEntries: Words<DataAuditEntries> = {}
