<script setup lang="ts">
import { ref } from 'vue'
import type { Member } from '../../src-main/model/members'
import { useAction } from '../app/action'
import { t } from '../app/i18n'
import { lab, useLive } from '../app/lab'
import ActionForm from '../parts/ActionForm.vue'
import ConfirmDialog from '../parts/ConfirmDialog.vue'
import TextField from '../parts/TextField.vue'

const { members } = defineProps<{ members: Member[] }>()
const { data: groups } = useLive('groups.list', ['members'])
const action = useAction()
const name = ref('')
const removing = ref('')
const namesIn = (group: string) =>
  members.filter((member) => member.groups.includes(group)).map((member) => member.name)

async function add(): Promise<void> {
  await lab.call('groups.add', { name: name.value })
  name.value = ''
}
</script>

<template>
  <section class="panel stack" :aria-label="t('terms.groups')">
    <h2>{{ t('terms.groups') }}</h2>
    <table v-if="groups?.length">
      <tbody>
        <tr v-for="group in groups" :key="group">
          <td>
            <strong>{{ group }}</strong>
          </td>
          <td class="wide">{{ namesIn(group).join(', ') || t('queueChoices.nobody') }}</td>
          <td>
            <a href="#" class="error" @click.prevent="removing = group">{{ t('nodes.remove') }}</a>
          </td>
        </tr>
      </tbody>
    </table>
    <ActionForm :action="action" :work="add" class="narrow">
      <TextField v-model="name" name="name" :label="t('members.addGroup')"
        ><button>{{ t('nodes.add') }}</button></TextField
      >
    </ActionForm>
  </section>
  <ConfirmDialog
    v-if="removing"
    :title="t('nodes.removeQuestion', { name: removing })"
    :confirm="t('nodes.remove')"
    :work="() => lab.call('groups.remove', { name: removing })"
    @close="removing = ''"
  >
    <p>{{ t('members.removeGroupLead') }}</p>
  </ConfirmDialog>
</template>
