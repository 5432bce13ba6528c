import { version } from '../../../package.json'
import { Refusal } from '../../model/notices'
import { compareVersions, type MoveStep } from '../../model/station'
import { withOverflow } from '../../nodes/agent/shell'
import { Site } from '../../nodes/station/site'
import { install } from './installing'
import type { Base } from './moving'
import type { KnownStation, Remote } from './remotes'

/** This computer's visits to stations that it has set up. */
export class Sites {
  private readonly open = new Set<Site>()

  constructor(private readonly base: Base) {}

  async visit(remote: Required<Remote>, work: (site: Site) => Promise<void>): Promise<void> {
    const logIn = () => this.base.connector.logins.client.returningLogin(remote.ssh)
    const site = new Site(withOverflow(await logIn(), logIn), remote.station.folder)
    this.open.add(site)
    try {
      await work(site)
    } finally {
      this.open.delete(site)
      site.close()
    }
  }

  /** Puts this app's program there, and leaves the station paused. */
  async reinstall(
    site: Site,
    known: KnownStation,
    archive?: string,
    onStep: (step: MoveStep) => void = () => {},
  ): Promise<KnownStation> {
    const { keeper, remotes } = this.base
    if (compareVersions(version, known.version) < 0) throw new Refusal('noUpgrade', {})
    const installing = { site, archive, onStep, dataFolder: keeper.dataFolder, signal: keeper.shelf.signal }
    const station = await install(installing, known, await site.inspect(known.node))
    await remotes.save(({ current }) =>
      current?.station?.id === station.id ? { current: { ...current, station } } : {},
    )
    return station
  }

  /** The account's own Node.js may have been uninstalled, and without one the station can do nothing that it is asked. */
  async mend(site: Site, station: KnownStation): Promise<void> {
    if (station.runtime && (await site.faultOf(station.runtime))) await this.reinstall(site, station)
  }

  close(): void {
    for (const site of this.open) site.close()
  }
}
