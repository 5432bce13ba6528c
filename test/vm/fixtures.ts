import { join } from 'node:path'
import { test as base } from '../integration/fixtures'
import { VirtualMachine } from './virtual-machine'

export const test = base.extend({
  async vm({ lab }, use) {
    const vm = new VirtualMachine(join(lab.folder, 'vm'), { authorizedKeys: lab.publicKey })
    lab.cleanups.push(() => vm.cutPower())
    await use(await vm.boot())
  },
})
