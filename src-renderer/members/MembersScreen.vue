<script setup lang="ts">
import { reactive, ref } from 'vue'
import type { MemberView } from '../../src-main/contract/views'
import { splitList } from '../../src-main/model/names'
import { formatResources } from '../../src-main/model/units'
import { useAction } from '../app/action'
import { t } from '../app/i18n'
import { lab, useLive } from '../app/lab'
import ActionForm from '../parts/ActionForm.vue'
import ShareStanding from '../parts/ShareStanding.vue'
import TextField from '../parts/TextField.vue'
import TableHead from '../parts/TableHead.vue'
import GroupsPanel from './GroupsPanel.vue'
import MemberDialog from './MemberDialog.vue'

const { data: members } = useLive('members.list', ['members', 'jobs', 'queues', 'offers'])
const action = useAction()
const typed = reactive({ name: '', groups: '' })
const open = ref<MemberView>()

async function add(): Promise<void> {
  await lab.call('members.add', { name: typed.name, groups: splitList(typed.groups) })
  typed.name = ''
}
</script>

<template>
  <h1>{{ t('members.title') }}</h1>
  <ActionForm :action="action" :work="add" class="panel">
    <div class="columns">
      <TextField v-model="typed.name" name="name" :label="t('members.add')" :placeholder="t('terms.name')" />
      <TextField
        v-model="typed.groups"
        name="groups"
        :label="t('terms.groups')"
        :hint="t('members.groupsHint')"
      >
        <button class="primary">{{ t('nodes.add') }}</button>
      </TextField>
    </div>
  </ActionForm>
  <div class="panel">
    <table>
      <TableHead :terms="['member', 'groups', 'inUse', 'fairShare', 'running', 'waiting']" />
      <tbody>
        <tr v-for="member in members" :key="member.name">
          <td>
            <a href="#" @click.prevent="open = member"
              ><strong>{{ member.name }}</strong></a
            >
            <small v-if="member.admin" class="muted">{{ ' ' + t('members.admin') }}</small>
            <small v-if="member.unconfirmed" class="muted">{{ ' ' + t('recovery.unconfirmedMark') }}</small>
          </td>
          <td class="wide">{{ member.groups.join(', ') }}</td>
          <td>{{ formatResources(member.used) }}</td>
          <td><ShareStanding :holding="member" /></td>
          <td>{{ member.runningTasks }}</td>
          <td>{{ member.waitingTasks }}</td>
        </tr>
      </tbody>
    </table>
  </div>
  <GroupsPanel :members="members ?? []" />
  <MemberDialog v-if="open" :member="open" @close="open = undefined" />
</template>
