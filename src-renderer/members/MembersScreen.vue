<script setup lang="ts">
import { computed, ref } from 'vue'
import { formatResources } from '../../src-main/model/units'
import { t } from '../app/i18n'
import { useLive } from '../app/lab'
import { useStanding } from '../app/standing'
import ShareStanding from '../parts/ShareStanding.vue'
import TableHead from '../parts/TableHead.vue'
import AddMemberForm from './AddMemberForm.vue'
import ConnectingPanel from './ConnectingPanel.vue'
import GroupsPanel from './GroupsPanel.vue'
import MemberDialog from './MemberDialog.vue'

const { status, isAdmin } = useStanding()
const { data: members } = useLive('members.list', ['members', 'jobs', 'queues', 'offers'])
const { data: settings } = useLive('settings.get', ['settings'], () => (isAdmin.value ? {} : null))
const owner = computed(() => settings.value?.adminName)
const openId = ref<string>()
const open = computed(() => members.value?.find(({ id }) => id === openId.value))
const columns = computed(() => [
  ...['member', 'groups', ...(isAdmin.value ? ['keys', 'enrolledOn'] : [])],
  ...['inUse', 'fairShare', 'running', 'waiting'],
])
</script>

<template>
  <h1>{{ t('members.title') }}</h1>
  <AddMemberForm v-if="isAdmin" />
  <div class="panel">
    <table>
      <TableHead :terms="columns" />
      <tbody>
        <tr v-for="member in members" :key="member.name">
          <td>
            <a v-if="isAdmin" href="#" @click.prevent="openId = member.id"
              ><strong>{{ member.name }}</strong></a
            >
            <strong v-else>{{ member.name }}</strong>
            <small v-if="member.admin" class="muted">{{ ' ' + t('members.admin') }}</small>
            <small v-if="member.unconfirmed" class="muted">{{ ' ' + t('recovery.unconfirmedMark') }}</small>
          </td>
          <td class="wide">{{ member.groups.join(', ') }}</td>
          <td v-if="member.name === owner" colspan="2" class="muted">{{ t('members.needsNone') }}</td>
          <template v-else-if="isAdmin">
            <td>{{ member.keys.length }}</td>
            <td>{{ t('members.enrolledOn', { enrolled: member.enrolledNodes }, status?.nodes ?? 0) }}</td>
          </template>
          <td>{{ formatResources(member.used) }}</td>
          <td><ShareStanding :holding="member" /></td>
          <td>{{ member.runningTasks }}</td>
          <td>{{ member.waitingTasks }}</td>
        </tr>
      </tbody>
    </table>
  </div>
  <ConnectingPanel v-if="isAdmin" />
  <GroupsPanel v-if="isAdmin" :members="members ?? []" />
  <MemberDialog v-if="open" :member="open" :is-owner="open.name === owner" @close="openId = undefined" />
</template>
