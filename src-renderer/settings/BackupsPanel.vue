<script setup lang="ts">
import { computed, ref, shallowRef } from 'vue'
import { ageInWords } from '../../src-main/contract/words/en/data'
import type { Backup, RestorePlan } from '../../src-main/model/backups'
import { formatBytes } from '../../src-main/model/units'
import { useAction } from '../app/action'
import { formatMoment, t } from '../app/i18n'
import { lab, useLive } from '../app/lab'
import { useStanding } from '../app/standing'
import ConfirmDialog from '../parts/ConfirmDialog.vue'
import ProblemNote from '../parts/ProblemNote.vue'

const { labNow: now } = useStanding()
const FIRST_SHOWN = 5
const { data: view } = useLive('backups.list', ['backups'])
const [making, planning] = [useAction(), useAction()]
const showsAll = ref(false)
const shown = computed(() => view.value?.backups.slice(0, showsAll.value ? undefined : FIRST_SHOWN) ?? [])
const plan = shallowRef<RestorePlan>()
const isRestoring = ref(false)

const choose = ({ name }: Backup) =>
  planning.run(async () => (plan.value = await lab.call('backups.restore', { name, dryRun: true })))

async function restore(): Promise<void> {
  isRestoring.value = true
  await lab
    .call('backups.restore', { name: plan.value?.backup.name })
    .finally(() => (isRestoring.value = false))
}
</script>

<template>
  <section v-if="view" class="panel stack narrow" :aria-label="t('backups.title')">
    <h2>{{ t('backups.title') }}</h2>
    <p class="muted">{{ t('backups.lead') }}</p>
    <ProblemNote :problem="view.failure ?? making.problem" />
    <ProblemNote :problem="planning.problem" />
    <table v-if="shown.length > 0">
      <thead>
        <tr>
          <th v-for="column in ['made', 'age', 'kind', 'size']" :key="column">
            {{ t(`backups.${column}`) }}
          </th>
          <td />
        </tr>
      </thead>
      <tbody>
        <tr v-for="backup in shown" :key="backup.name">
          <td>{{ formatMoment(backup.at) }}</td>
          <td>{{ ageInWords(backup, now) }}</td>
          <td class="wide">{{ t(`backups.kinds.${backup.kind}`) }}</td>
          <td>{{ formatBytes(backup.bytes) }}</td>
          <td>
            <button v-if="backup.kind !== 'damaged'" :disabled="planning.busy" @click="choose(backup)">
              {{ t('backups.choose') }}
            </button>
          </td>
        </tr>
      </tbody>
    </table>
    <p v-else>{{ t('backups.none') }}</p>
    <div class="row">
      <button :disabled="making.busy" @click="making.run(() => lab.call('backups.make', {}))">
        {{ t(making.busy ? 'backups.making' : 'backups.now') }}
      </button>
      <button v-if="shown.length < view.backups.length" @click="showsAll = true">
        {{ t('backups.showAll', view.backups.length) }}
      </button>
    </div>
    <ConfirmDialog
      v-if="plan"
      :title="t('backups.question')"
      :confirm="t('backups.restore')"
      :work="restore"
      @close="plan = undefined"
    >
      <p class="plan">{{ t('backups.plan', { plan, now }) }}</p>
      <p v-if="isRestoring" class="muted" role="status">{{ t('backups.restoring') }}</p>
    </ConfirmDialog>
  </section>
</template>

<style scoped>
td {
  vertical-align: middle;
}
.plan {
  white-space: pre-line;
}
</style>
