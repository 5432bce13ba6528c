import type { Client } from '../contract/api'
import { connectTo } from '../transports/socket-client'

/** The lab that this data folder belongs to. */
export const reachLab = (folder: string): Promise<Client & { close(): void }> => connectTo(folder)
