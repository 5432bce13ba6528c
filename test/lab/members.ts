import { hash } from 'node:crypto'
import { nobody } from '../../src-main/model/queues/config'
import { readPublicKeys } from '../../src-main/nodes/ssh/public-keys'

/** A public key that follows from `seed`. Nobody has its private half. */
export function publicKeyOf(seed) {
  const blob = Buffer.concat([Buffer.from('\0\0\0\x0bssh-ed25519\0\0\0\x20'), hash('sha256', seed, 'buffer')])
  return `ssh-ed25519 ${blob.toString('base64')} ${seed}@laptop`
}

export const actorOf = (seed) => ({
  kind: 'key',
  fingerprint: readPublicKeys(publicKeyOf(seed))[0].fingerprint,
})

/** The first admin's, or that of a member, who is given a key if they have none. */
export function sessionAs(controller, name) {
  if (!name) return controller.openSession({ kind: 'owner' })
  const { id, keys } = controller.lab.members.named(name)
  if (keys.length === 0) keys.push(...readPublicKeys(publicKeyOf(id)))
  return controller.openSession({ kind: 'key', fingerprint: keys[0].fingerprint })
}

/** For a lab that has a `call`. Each gets the key that follows from their name, and may submit anywhere. */
export async function withMembers(lab, ...names) {
  const { plan } = await lab.call('queues.plan')
  plan.root.submitAcl = { ...nobody(), everyone: true }
  await lab.call('queues.apply', { plan })
  for (const name of names) await lab.call('members.add', { name, keys: publicKeyOf(name) })
  return lab
}

/** The code that a call is refused with, or `ok`. */
export const outcome = (promise) =>
  promise.then(
    () => 'ok',
    (error) => error.problem?.code ?? Promise.reject(error),
  )
