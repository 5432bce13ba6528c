import { dominantShare, type Resources } from '../../model/resources'
import type { QueuedJob } from '../state'

const jobShare = (job: QueuedJob, total: Resources): number =>
  dominantShare(job.request, total) * job.bookings.size

/** The member who holds least goes first, then the one who has had least lately; likewise among their jobs. */
export function compareFairly(a: QueuedJob, b: QueuedJob, total: Resources): number {
  return (
    dominantShare(a.share.used, total) - dominantShare(b.share.used, total) ||
    a.share.recentUse - b.share.recentUse ||
    jobShare(a, total) - jobShare(b, total) ||
    a.id - b.id
  )
}
