import { nodePath } from '../../model/node'
import { stationPaths } from '../../model/station'
import { shareKeys, shutMembersOut, type Base } from './moving'
import type { FormerStation } from './remotes'
import type { Sites } from './sites'

function dismiss(base: Base, sites: Sites, former: FormerStation): Promise<void> {
  const { ssh, station, keepsData } = former
  return sites.visit(former, async (site) => {
    if (await site.isInstalled()) {
      await sites.mend(site, station)
      await site.ask('dismiss')
    }
    await shutMembersOut(base, site, ssh.user, [former])
    if (!keepsData) await site.files.delete(stationPaths(station).map((path) => nodePath(path, station.home)))
  })
}

/** Clears former stations away. One that does not answer is left for the next time, unless its node has `leftTheLab`. */
export async function clearAway(base: Base, sites: Sites, leftTheLab?: string): Promise<void> {
  const { remotes } = base
  for (const former of remotes.former) {
    const isGone = await dismiss(base, sites, former).then(
      () => true,
      () => former.station.node === leftTheLab,
    )
    if (!isGone) continue
    await remotes.save((now) => ({ former: now.former.filter((each) => each !== former) }))
    // A station that is in charge sees to the keys itself.
    if (!remotes.current && former.station.publicKey) await shareKeys(base, base.nodes())
  }
}
