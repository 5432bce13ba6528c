import { existsSync } from 'node:fs'
import { dirname, join, relative, sep } from 'node:path'
import ignore, { type Ignore } from 'ignore'
import { Refusal } from '../model/notices'
import { readText } from './text-file'

const IGNORE_FILES = ['.gitignore', '.labyardignore']
const MAX_MEGABYTES = 1

interface Layer {
  rules: Ignore
  /** The path from the layer's own folder to the one that is being looked at. */
  prefix: string
}

const noRules = (): Ignore => ignore({ ignoreCase: process.platform !== 'linux', allowRelativePaths: true })

async function layerOf(file: string): Promise<Layer> {
  const lines = await readText(file, MAX_MEGABYTES)
  // PowerShell saves as UTF-16. Git would then ignore nothing, and say nothing.
  if (lines.includes('\0')) throw new Refusal('unreadableIgnoreFile', { file }, 'folder')
  // Nothing in git's own files brings its folder in, but a line in .labyardignore may.
  return {
    rules: noRules()
      .add(lines.split(/\r\n?|\n/))
      .add(file.endsWith('.labyardignore') ? [] : '.git'),
    prefix: '',
  }
}

/** Git's rules for one folder: a deeper file wins over a higher one, and .labyardignore over .gitignore beside it. */
export class Ignoring {
  private constructor(private readonly layers: Layer[]) {}

  /** A folder inside a repository is also ruled by the files above it. */
  static async above(folder: string): Promise<Ignoring> {
    let root = folder
    while (!existsSync(join(root, '.git')) && root !== dirname(root)) root = dirname(root)
    const isInRepository = existsSync(join(root, '.git'))
    const exclude = join(root, '.git', 'info', 'exclude')
    let ignoring = new Ignoring([
      { rules: noRules().add('.git'), prefix: '' },
      ...(isInRepository && existsSync(exclude) ? [await layerOf(exclude)] : []),
    ])
    for (const name of isInRepository ? relative(root, folder).split(sep).filter(Boolean) : []) {
      ignoring = (await ignoring.withFilesIn(root, (file) => existsSync(join(root, file)))).inside(name)
      root = join(root, name)
    }
    return ignoring
  }

  async withFilesIn(folder: string, has: (name: string) => boolean): Promise<Ignoring> {
    const own = await Promise.all(IGNORE_FILES.filter(has).map((name) => layerOf(join(folder, name))))
    return new Ignoring([...this.layers, ...own])
  }

  ignores(name: string, isFolder: boolean): boolean {
    for (const { rules, prefix } of this.layers.toReversed()) {
      const { ignored, unignored } = rules.test(`${prefix}${name}${isFolder ? '/' : ''}`)
      if (ignored || unignored) return ignored
    }
    return false
  }

  /** For a folder that is taken, even by a layer that would have left it out with all that is in it. */
  inside(name: string): Ignoring {
    return new Ignoring(
      this.layers.map(({ rules, prefix: above }) => {
        const prefix = `${above}${name}/`
        const exception = `!/${prefix.replace(/[\\*?[\]]/g, '\\$&')}`
        return { prefix, rules: rules.ignores(prefix) ? noRules().add(rules).add(exception) : rules }
      }),
    )
  }
}
