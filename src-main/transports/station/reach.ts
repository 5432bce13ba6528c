import { LOOPBACK, type Introduction } from '../../model/login'
import { problemOf } from '../../model/notices'
import { stationPaths, type Reach, type Station } from '../../model/station'
import { withChannel } from '../../nodes/agent/channel'
import { check, sees } from '../../nodes/agent/installation'
import type { SshClient } from '../../nodes/ssh/ssh-client'

/** Tries a node as the station's controller will. Whatever the address, it must show the node's pinned host key. */
export async function reach(
  client: SshClient,
  station: Station,
  name: string,
  to: Introduction,
): Promise<Reach> {
  // A machine behind a router often cannot reach itself by the address that it has from outside.
  const loopback = name === station.node ? [...new Set([to.port, 22])] : []
  let failure: unknown
  for (const way of [to, ...loopback.map((port) => ({ ...to, host: LOOPBACK, port, via: [] }))]) {
    try {
      const { connection, address: ssh } = await client.findWay(way)
      return await withChannel(connection, async (channel) => {
        const { home } = await check(channel)
        return { ssh, isNear: await sees(channel, stationPaths(station), home) }
      })
    } catch (error) {
      failure ??= error
    }
  }
  return { why: problemOf(failure) }
}
