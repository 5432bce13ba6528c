<script setup lang="ts">
import type { RemoteView } from '../../src-main/contract/computer'
import { ageInWords } from '../../src-main/contract/words/en/data'
import { formatMoment, t } from '../app/i18n'
import { lab, now } from '../app/lab'
import ConfirmDialog from '../parts/ConfirmDialog.vue'
import WorkNote from './WorkNote.vue'

const CONSEQUENCES = ['dropped', 'held', 'members', 'fenced']
defineProps<{ station: NonNullable<RemoteView['station']> }>()
defineEmits<{ close: [] }>()
</script>

<template>
  <ConfirmDialog
    :title="t('station.takeOver.question', { node: station.node })"
    :confirm="t('station.takeOver.confirm')"
    :work="() => lab.call('computer.takeOver', {})"
    @close="$emit('close')"
  >
    <p>{{ t('station.takeOver.lead', { node: station.node }) }}</p>
    <p class="banner warning">
      {{
        station.backup
          ? t('station.takeOver.backup', {
              age: ageInWords(station.backup, now),
              time: formatMoment(station.backup.at),
            })
          : t('station.takeOver.noBackup')
      }}
    </p>
    <ul class="points">
      <li v-for="each in CONSEQUENCES" :key="each">
        {{ t(`station.takeOver.${each}`, { node: station.node }) }}
      </li>
    </ul>
    <WorkNote />
  </ConfirmDialog>
</template>
