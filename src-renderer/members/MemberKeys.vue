<script setup lang="ts">
import { shallowRef } from 'vue'
import type { Member, MemberKey } from '../../src-main/model/members'
import { t } from '../app/i18n'
import { lab } from '../app/lab'
import ConfirmDialog from '../parts/ConfirmDialog.vue'

defineProps<{ member: Member }>()
const removing = shallowRef<MemberKey>()
</script>

<template>
  <h3 v-if="member.keys.length > 0">{{ t('members.keys') }}</h3>
  <table v-if="member.keys.length > 0" :aria-label="t('members.keys')">
    <tbody>
      <tr v-for="key in member.keys" :key="key.fingerprint">
        <td class="wide">
          <div class="code clip">{{ key.fingerprint }}</div>
          <div class="muted clip">{{ [key.type, key.comment].filter(Boolean).join(' · ') }}</div>
        </td>
        <td>
          <a href="#" class="error" @click.prevent="removing = key">{{ t('members.removeKey') }}</a>
        </td>
      </tr>
    </tbody>
  </table>
  <ConfirmDialog
    v-if="removing"
    :title="t('members.removeKeyQuestion', { name: member.name })"
    :confirm="t('members.removeKey')"
    :work="
      () => lab.call('members.removeKey', { name: member.name, fingerprint: removing?.fingerprint ?? '' })
    "
    @close="removing = undefined"
  >
    <p class="code">{{ removing.fingerprint }}</p>
    <p>{{ t('members.removeKeyLead') }}</p>
  </ConfirmDialog>
</template>
