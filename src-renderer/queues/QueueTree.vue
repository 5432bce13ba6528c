<script setup lang="ts">
import type { QueueView } from '../../src-main/contract/views'
import { dominantShare, noResources } from '../../src-main/model/resources'
import { formatResources } from '../../src-main/model/units'
import { t } from '../app/i18n'

const { queues } = defineProps<{ queues: QueueView[] }>()
const usedPercent = ({ used }: QueueView) => 100 * dominantShare(used, queues[0]?.maximum ?? noResources())
const percent = (value: number) => `${Number(value.toFixed(1))}%`
</script>

<template>
  <div class="panel">
    <table>
      <thead>
        <tr>
          <th
            v-for="column in ['queue', 'inUse', 'guarantee', 'maximum', 'running', 'waiting']"
            :key="column"
          >
            {{ t(`terms.${column}`) }}
          </th>
        </tr>
      </thead>
      <tbody>
        <tr v-for="queue in queues" :key="queue.path">
          <td :style="{ paddingLeft: `${(queue.path.split('.').length - 1) * 18}px` }">
            <strong>{{ queue.path.split('.').at(-1) }}</strong>
            <small v-if="queue.isDefault" class="muted">{{ t('queues.isDefault') }}</small>
          </td>
          <td class="wide">
            <div class="bar"><span class="booked" :style="{ width: percent(usedPercent(queue)) }" /></div>
            <small class="muted">{{ formatResources(queue.used) }}</small>
          </td>
          <td>
            {{ percent(queue.guaranteedPercent)
            }}<small class="muted">{{ formatResources(queue.guaranteed) }}</small>
          </td>
          <td>
            {{ percent(queue.maximumPercent)
            }}<small class="muted">{{ formatResources(queue.maximum) }}</small>
          </td>
          <td>{{ queue.runningTasks }}</td>
          <td>{{ queue.waitingTasks }}</td>
        </tr>
      </tbody>
    </table>
  </div>
</template>

<style scoped>
small {
  display: block;
}
.bar {
  margin: 6px 0 5px;
}
</style>
