import { userInfo } from 'node:os'

/** Who a restore is recorded under when no lab is open to name its admin. */
export const accountName = (): string => userInfo().username
