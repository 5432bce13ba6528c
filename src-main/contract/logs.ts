import { z } from 'zod'
import { taskName } from './schemas'
import { LOG_CHUNK_BYTES } from '../model/job'
import { LONGEST_SLICE, MOST_MATCHES, SEARCH_TEXT } from '../model/log/search'

const place = {
  id: z.number().int(),
  task: taskName.optional(),
  /** Counted from 1. Without it, the latest. */
  attempt: z.number().int().min(1).optional(),
  /** Takes the bytes that end at `offset`, or at the log's end if that comes first. */
  backwards: z.boolean().default(false),
}

export const logInputs = {
  'jobs.log': z.strictObject({
    ...place,
    /** Negative counts from the end. */
    offset: z.number().int().default(0),
    length: z.number().int().min(1).max(LOG_CHUNK_BYTES).default(LOG_CHUNK_BYTES),
  }),
  'jobs.searchLog': z.strictObject({
    ...place,
    text: z.string().regex(SEARCH_TEXT),
    offset: z.number().int().min(0).default(0),
    length: z.number().int().min(1).max(LONGEST_SLICE).default(LONGEST_SLICE),
    limit: z.number().int().min(1).max(MOST_MATCHES).default(1),
  }),
}

/** Which log. */
export interface LogTarget {
  id: number
  task?: number | string
  attempt?: number
}

/** What one slice of a log holds. */
export interface LogMatches {
  /** Where matches start, in the order of the search. */
  offsets: number[]
  /** The offset with which to go on, or null at the log's end or start. */
  nextOffset: number | null
  size: number
  attempt: number
}

export interface LogResults {
  'jobs.searchLog': LogMatches
}
