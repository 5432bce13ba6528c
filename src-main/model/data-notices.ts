export type DataNotices = object
export type DataAuditEntries = object
