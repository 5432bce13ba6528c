import { labelOf } from '../../src-main/model/login'
import type { Station } from '../../src-main/model/station'

/** What a member types to join. */
export const joinAddress = (address: Station['address']): string => `${address.user}@${labelOf(address)}`

export const submitLine = ({ user, host, port }: Station['address']): string =>
  `ssh ${port === 22 ? '' : `-p ${port} `}${user}@${host} submit -- hostname`
