import { existsSync, readFileSync } from 'node:fs'
import { mkdir } from 'node:fs/promises'
import { dirname } from 'node:path'
import { withOwnKey, type SshAddress } from '../../model/login'
import { causeOf, Refusal } from '../../model/notices'
import type { Station } from '../../model/station'
import { Turns } from '../../nodes/turns'
import { remotesFile } from '../data-folder'
import { replaceFile } from '../replace-file'

/** What the admin's computer knows of a station that it has set up. */
export interface KnownStation extends Station {
  publicKey?: string
  /** The paths of its Node.js and of its account's home. */
  runtime?: string
  home: string
  version: string
  build: string
}

export interface Remote {
  ssh: SshAddress
  /** Missing on a member's computer. */
  station?: KnownStation
}

export interface FormerStation extends Required<Remote> {
  /** It was taken over, so its database may hold what no other does. */
  keepsData?: boolean
}

interface Contents {
  /** Whose controller is in charge. Without it, this computer's is. */
  current?: Remote
  /** To be cleared away. A new station is one of these until it is given the lab, so no broken move leaves one behind. */
  former: FormerStation[]
  /** This computer's own way to each node, by name. Missing if it has never moved its controller. */
  ways?: Record<string, SshAddress>
}

/** Where the lab's controller is. Saving this is the one step that hands the lab over. */
export class Remotes {
  private contents: Contents = { former: [] }
  private readonly file: string
  private readonly turns = new Turns(1)

  constructor(dataFolder: string) {
    this.file = remotesFile(dataFolder)
    try {
      if (existsSync(this.file)) this.contents = JSON.parse(readFileSync(this.file, 'utf8')) as Contents
    } catch (error) {
      throw new Refusal('unreadableFile', { file: this.file, detail: causeOf(error) })
    }
  }

  get current(): Remote | undefined {
    return this.contents.current
  }

  get former(): FormerStation[] {
    return this.contents.former
  }

  get ways(): Contents['ways'] {
    return this.contents.ways
  }

  /** A node that another admin has added, or has led elsewhere, has this computer's key too. */
  wayTo(name: string, controllers: SshAddress): SshAddress {
    const own = this.ways && Object.hasOwn(this.ways, name) ? this.ways[name] : undefined
    return own?.hostKey === controllers.hostKey && own.user === controllers.user
      ? own
      : withOwnKey(controllers)
  }

  async save(change: (now: Contents) => Partial<Contents>): Promise<void> {
    const endTurn = await this.turns.take()
    const contents = { ...this.contents, ...change(this.contents) }
    try {
      await mkdir(dirname(this.file), { recursive: true, mode: 0o700 })
      await replaceFile(this.file, `${JSON.stringify(contents, null, 2)}\n`)
      this.contents = contents
    } catch (error) {
      throw new Refusal('cannotSave', { file: this.file, detail: causeOf(error) })
    } finally {
      endTurn()
    }
  }
}
