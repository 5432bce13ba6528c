export type HealthNotices = object
