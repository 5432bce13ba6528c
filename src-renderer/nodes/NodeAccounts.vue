<script setup lang="ts">
import { ref } from 'vue'
import type { NodeDetail } from '../../src-main/contract/views'
import { t } from '../app/i18n'
import { lab } from '../app/lab'
import { useStanding } from '../app/standing'
import ConfirmDialog from '../parts/ConfirmDialog.vue'
import MemberName from '../parts/MemberName.vue'
import TableHead from '../parts/TableHead.vue'
import WarningNote from '../parts/WarningNote.vue'

const { node } = defineProps<{ node: NodeDetail }>()
const { isAdmin } = useStanding()
const change = ref<'share' | 'unshare'>()
const save = () => lab.call('nodes.shareAccount', { name: node.name, shared: change.value === 'share' })
</script>

<template>
  <section class="panel stack" :aria-label="t('accounts.title')">
    <h2>{{ t('accounts.title') }}</h2>
    <table v-if="node.enrolments.length > 0">
      <TableHead :terms="['member', 'account']" />
      <tbody>
        <tr v-for="{ member, account, isLeaving, problem } in node.enrolments" :key="`${member} ${account}`">
          <td><MemberName :name="member" /></td>
          <td class="wide">
            {{ account }} <span v-if="isLeaving" class="muted">{{ t('accounts.leaving') }}</span>
            <WarningNote v-if="problem" :warning="problem" />
          </td>
        </tr>
      </tbody>
    </table>
    <p v-else class="muted">{{ t('accounts.nobody') }}</p>
    <p v-if="node.sharedAccount" class="banner warning">
      <span class="grow">{{ t('accounts.isShared') }}</span>
      <button v-if="isAdmin" @click="change = 'unshare'">{{ t('accounts.unshare.button') }}</button>
    </p>
    <div v-else-if="isAdmin" class="row">
      <button :disabled="node.holdsController" @click="change = 'share'">
        {{ t('accounts.share.button') }}
      </button>
      <small v-if="node.holdsController" class="muted">{{ t('accounts.holdsController') }}</small>
    </div>

    <ConfirmDialog
      v-if="change"
      :title="t(`accounts.${change}.question`, { name: node.name })"
      :confirm="t(`accounts.${change}.confirm`)"
      :work="save"
      @close="change = undefined"
    >
      <p>{{ t(`accounts.${change}.lead`, { account: node.address ?? node.name }) }}</p>
    </ConfirmDialog>
  </section>
</template>
