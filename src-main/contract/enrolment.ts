import { z } from 'zod'
import type { Notice } from '../model/notices'
import { named, path, text } from './schemas'

/** The caller's user name on the nodes. Without `nodes`, all on which they are not enrolled yet. */
export const enrolling = z.strictObject({
  account: text,
  nodes: z.array(text).max(1000).optional(),
  /** Where Labyard keeps their tasks' files. */
  folder: path.optional(),
})

export const enrolmentInputs = {
  /** Without `member`, the caller's own. */
  'enrolment.show': z.strictObject({ member: text.optional() }),
  /** Changes nothing. */
  'enrolment.offer': enrolling,
  /** Enrols the caller wherever the offer's lines are in that account. */
  'enrolment.check': enrolling,
  'enrolment.withdraw': z.strictObject({
    member: text.optional(),
    nodes: z.array(text).max(1000).optional(),
  }),
  'nodes.shareAccount': named.extend({ shared: z.boolean() }),
}

export interface EnrolmentView {
  /** The lab's first admin, who gains access. */
  owner: string
  /** `account` is null where they are not enrolled, and their jobs then run there only if it `isShared`. */
  nodes: { name: string; account: string | null; isShared: boolean; problem: Notice | null }[]
}

export interface EnrolmentOffer {
  /** One line for any usual shell, which does the whole enrolment with nothing but ssh. */
  command: string
  nodes: { name: string; host: string; port: number; fingerprint: string; mark: string; lines: string[] }[]
}

export interface EnrolmentOutcome {
  node: string
  problem: Notice | null
}

export interface EnrolmentResults {
  'enrolment.show': EnrolmentView
  'enrolment.offer': EnrolmentOffer
  'enrolment.check': EnrolmentOutcome[]
}
