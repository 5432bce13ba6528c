// The controller that a station runs is this very program, with the packages that are not bundled into it.
import { createHash } from 'node:crypto'
import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { join, relative, sep } from 'node:path'
import { dependencies } from '../../../package.json'
import { known } from '../../model/known'

/** By the path that each is to have. */
export type Files = Map<string, string>

const UNUSED = /^(test|examples|deps|src|util|build|node_modules)\//
/** It is needed only to compile. */
const BUILD_PACKAGE = 'node-addon-api'

const ownFiles = (): string[] =>
  readdirSync(__dirname)
    .filter((name) => name.endsWith('.cjs'))
    .sort()

/** Tells two builds of one version apart. */
export function buildId(): string {
  const hash = createHash('sha256')
  for (const name of ownFiles()) hash.update(readFileSync(join(__dirname, name)))
  return hash.digest('hex').slice(0, 12)
}

function addPackage(files: Files, name: string, from: string, processor: string): void {
  const places = createRequire(from).resolve.paths(name) ?? []
  const folder = known(places.map((place) => join(place, name)).find(existsSync))
  const wanted = new RegExp(`\\.js(on)?$|^LICENSE|^prebuilds/linux\\w*-${processor}\\.node$`)
  for (const entry of readdirSync(folder, { recursive: true, withFileTypes: true })) {
    const file = join(entry.parentPath, entry.name)
    const path = relative(folder, file).replaceAll(sep, '/')
    if (entry.isFile() && wanted.test(path) && !UNUSED.test(path))
      files.set(`node_modules/${name}/${path}`, file)
  }
  const manifest = join(folder, 'package.json')
  const { dependencies: needed = {} } = JSON.parse(readFileSync(manifest, 'utf8')) as {
    dependencies?: object
  }
  for (const each of Object.keys(needed))
    if (each !== BUILD_PACKAGE) addPackage(files, each, manifest, processor)
}

export function programFiles(processor: string): Files {
  const files: Files = new Map(ownFiles().map((name) => [name, join(__dirname, name)]))
  for (const name of Object.keys(dependencies)) addPackage(files, name, __filename, processor)
  return files
}
