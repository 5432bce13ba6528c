import type { LabNode } from './node'
import type { Notice } from './notices'

export const loginWarnings: (node: LabNode) => Notice[] = () => []
