import { loginWarnings } from '../../model/login'
import type { Notice } from '../../model/notices'
import type { LiveNode } from './live-node'

/** What the admin should know of a node, although it takes work. */
export const warningsOf = ({ record }: LiveNode): Notice[] => loginWarnings(record)
