import { MEMBER_LIMITS } from '../../model/member-limits'
import type { Member } from '../../model/members'
import { Refusal } from '../../model/notices'
import type { Uploader } from '../../store/archives'
import type { Lab } from '../lab'

interface Use {
  arriving: number
  /** At least what their snapshots take. It is counted anew only when it seems to be too much. */
  stored: number
}

const sumOf = (snapshots: { bytes: number }[]): number => snapshots.reduce((sum, { bytes }) => sum + bytes, 0)

/** Bounds what each member's snapshots take of the controller's disk. */
export class UploadSpace {
  private readonly uses = new WeakMap<Member, Use>()

  constructor(private readonly lab: Lab) {}

  /** For one upload. */
  meterFor(member: Member): Uploader | undefined {
    if (this.lab.members.isOwner(member)) return undefined
    const use = this.uses.get(member) ?? { arriving: 0, stored: Infinity }
    this.uses.set(member, use)
    let taken = 0
    return {
      id: member.id,
      take: (bytes) => {
        const room = MEMBER_LIMITS.uploadBytes - use.arriving - bytes
        if (use.stored > room) use.stored = this.shrinkTo(room, member)
        use.arriving += bytes
        taken += bytes
      },
      end() {
        use.arriving -= taken
        use.stored += taken
      },
    }
  }

  /** Deletes the oldest snapshots that no unfinished job needs, unless that would not be enough. Returns what is left. */
  private shrinkTo(room: number, { id }: Member): number {
    const { context, jobs } = this.lab
    const snapshots = context.store.archives.uploadedBy(id)
    let stored = sumOf(snapshots)
    if (stored <= room) return stored
    const needed = new Set([...jobs.live.values()].flatMap((job) => job.archives))
    const spare = snapshots.filter((snapshot) => !needed.has(snapshot.id))
    if (stored - sumOf(spare) > room)
      throw new Refusal('uploadSpaceFull', { bytes: MEMBER_LIMITS.uploadBytes }, 'folder')
    for (const snapshot of spare) {
      if (stored <= room) break
      context.store.archives.discard(snapshot.id)
      stored -= snapshot.bytes
    }
    return stored
  }
}
