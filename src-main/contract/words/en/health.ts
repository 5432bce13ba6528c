import type { HealthNotices } from '../../../model/health-notices'
import type { Words } from '../catalogue'

export const healthNotices: Words<HealthNotices> = {}
