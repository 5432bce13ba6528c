<script setup lang="ts">
import { computed } from 'vue'
import type { Reading } from '../../src-main/model/reading'
import { formatBytes, formatCpus, formatMemory } from '../../src-main/model/units'
import { t } from '../app/i18n'

const { reading } = defineProps<{ reading: Reading }>()

const facts = computed(() => {
  const { machine, swap, disk, pressure } = reading
  const memoryOf = (part: number, whole: number) =>
    t('nodes.partOf', { part: formatMemory(part), whole: formatMemory(whole) })
  const stalls = Object.values(pressure).map((percent) => (percent === null ? '–' : `${percent.toFixed(0)}%`))
  return {
    cpuInUse: t('nodes.partOf', { part: formatCpus(reading.cpuMilli), whole: machine.cores }),
    load: reading.load.map((load) => load.toFixed(2)).join(' · '),
    memoryInUse: memoryOf(machine.memoryMiB - reading.availableMemoryMiB, machine.memoryMiB),
    swap: swap.totalMiB > 0 ? memoryOf(swap.usedMiB, swap.totalMiB) : t('nodes.noSwap'),
    pressure: stalls.join(' · '),
    diskFree: disk ? memoryOf(disk.freeMiB, disk.totalMiB) : t('states.unknown'),
    diskIo: t('nodes.readWrite', {
      read: formatBytes(reading.diskReadRate),
      written: formatBytes(reading.diskWriteRate),
    }),
    network: t('nodes.inOut', {
      received: formatBytes(reading.receiveRate),
      sent: formatBytes(reading.sendRate),
    }),
  }
})
</script>

<template>
  <dl class="facts">
    <div v-for="(value, term) in facts" :key="term">
      <dt>{{ t(`terms.${term}`) }}</dt>
      <dd>{{ value }}</dd>
    </div>
  </dl>
</template>

<style scoped>
.facts {
  grid-template-columns: repeat(4, minmax(0, 1fr));
}
</style>
