<script setup lang="ts">
import { History, OctagonPause, UserCheck } from '@lucide/vue'
import { ref } from 'vue'
import type { LabStatus } from '../../src-main/contract/views'
import { notice } from '../../src-main/model/notices'
import ConfirmMembersDialog from '../members/ConfirmMembersDialog.vue'
import ConfirmDialog from '../parts/ConfirmDialog.vue'
import { formatMoment, say, t } from './i18n'
import { lab } from './lab'

defineProps<{ status: LabStatus }>()
const dialog = ref<'takeOver' | 'release' | 'members'>()
</script>

<template>
  <div v-if="status.superseded" class="banner warning" role="alert">
    <OctagonPause />
    <span class="grow">{{ t('recovery.superseded') }}</span>
    <button v-if="status.you.admin" @click="dialog = 'takeOver'">{{ t('recovery.takeOver.button') }}</button>
  </div>
  <div v-else-if="status.recovery" class="banner warning" role="alert">
    <History />
    <span class="grow">
      {{
        status.recovery.backupAt === null
          ? t('recovery.behind')
          : t('recovery.restored', { time: formatMoment(status.recovery.backupAt) })
      }}
      {{ say(notice('recovering', { nodes: status.recovery.unheard })) }}
    </span>
    <button v-if="status.you.admin" @click="dialog = 'release'">{{ t('recovery.release.button') }}</button>
  </div>
  <div v-if="status.you.admin && status.unconfirmedMembers > 0" class="banner warning" role="alert">
    <UserCheck />
    <span class="grow">{{ t('recovery.unconfirmed', status.unconfirmedMembers) }}</span>
    <button @click="dialog = 'members'">{{ t('recovery.members.button') }}</button>
  </div>

  <ConfirmMembersDialog v-if="dialog === 'members'" @close="dialog = undefined" />
  <ConfirmDialog
    v-else-if="dialog"
    :title="t(`recovery.${dialog}.question`)"
    :confirm="t(`recovery.${dialog}.button`)"
    :work="() => lab.call(dialog === 'release' ? 'recovery.release' : 'recovery.takeOver', {})"
    @close="dialog = undefined"
  >
    <p>{{ t(`recovery.${dialog}.lead`) }}</p>
  </ConfirmDialog>
</template>
