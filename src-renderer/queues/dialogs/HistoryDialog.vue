<script setup lang="ts">
import { formatMoment, t } from '../../app/i18n'
import { lab, useLive } from '../../app/lab'
import ModalDialog from '../../parts/ModalDialog.vue'
import { useQueues } from '../context'

const emit = defineEmits<{ close: [] }>()
const { propose } = useQueues()
const { data: revisions } = useLive('queues.history', ['queues'])

async function restore(revision: number): Promise<void> {
  const earlier = await lab.call('queues.plan', { revision })
  emit('close')
  propose((plan) => Object.assign(plan, earlier.plan))
}
</script>

<template>
  <ModalDialog :title="t('queues.historyTitle')" @close="emit('close')">
    <div class="scrolls">
      <table>
        <tbody>
          <tr v-for="({ revision, at, actor }, index) in revisions" :key="revision">
            <td>
              <strong>{{ t('queues.version', { revision }) }}</strong>
            </td>
            <td>{{ formatMoment(at) }}</td>
            <td class="wide">{{ actor }}</td>
            <td>
              <span v-if="index === 0" class="muted">{{ t('queues.inForce') }}</span>
              <button v-else @click="restore(revision)">{{ t('queues.restore') }}</button>
            </td>
          </tr>
        </tbody>
      </table>
    </div>
    <div>
      <button @click="emit('close')">{{ t('app.close') }}</button>
    </div>
  </ModalDialog>
</template>

<style scoped>
td {
  vertical-align: middle;
}
</style>
