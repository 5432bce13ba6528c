import { execFileSync } from 'node:child_process'
import { createHash } from 'node:crypto'
import * as fs from 'node:fs'
import { join } from 'node:path'
import envPaths from 'env-paths'
import { HARDWARE, Qemu, qemuVersion } from './qemu'

const CACHE = join(envPaths('labyard', { suffix: '' }).cache, 'test-vm')
const RECIPE = join(import.meta.dirname, 'image.sh')
const digest = (...parts) => createHash('sha256').update(parts.join('\0')).digest('hex').slice(0, 16)

export const IMAGE = join(CACHE, digest(fs.readFileSync(RECIPE)))
export const SNAPSHOT = 'booted'
const BOOTED = join(IMAGE, `booted-${digest(qemuVersion(), ...HARDWARE)}`)
/** A layer over the image that also holds the memory of a machine that has just booted. */
export const BOOTED_DISK = join(BOOTED, 'disk.qcow2')

/** The folder appears whole or not at all, even if another checkout fills it at the same time. */
async function ensureFolder(folder, fill) {
  if (fs.existsSync(folder)) return
  console.log(`Preparing ${folder}`)
  fs.mkdirSync(CACHE, { recursive: true })
  const draft = fs.mkdtempSync(`${folder}.draft-`)
  try {
    await fill(draft)
    if (!fs.existsSync(folder)) fs.renameSync(draft, folder)
  } finally {
    fs.rmSync(draft, { recursive: true, force: true })
  }
}

async function bootAndSave(folder) {
  const disk = join(folder, 'disk.qcow2')
  execFileSync('qemu-img', ['create', '-f', 'qcow2', '-F', 'raw', '-b', join(IMAGE, 'disk.raw'), disk])
  const qemu = new Qemu({ image: IMAGE, disk })
  // No test's time limit covers a boot that hangs here.
  const limit = setTimeout(() => qemu.kill(), 600_000)
  try {
    await qemu.booted()
    await qemu.saveAndQuit(SNAPSHOT)
  } finally {
    clearTimeout(limit)
  }
}

/** Vitest runs this once, before the tests. */
export async function setup() {
  await ensureFolder(IMAGE, (folder) => execFileSync('sh', [RECIPE, folder], { stdio: 'inherit' }))
  await ensureFolder(BOOTED, bootAndSave)
}
