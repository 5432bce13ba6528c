<script setup lang="ts">
import { computed, reactive, ref } from 'vue'
import { known } from '../../src-main/model/known'
import type { Member } from '../../src-main/model/members'
import { splitList } from '../../src-main/model/names'
import { strongestGrant } from '../../src-main/model/queues/access'
import { memberCeiling } from '../../src-main/model/queues/ceiling'
import { resolveShares } from '../../src-main/model/queues/shares'
import { isLeaf, listQueues, mayAskFor } from '../../src-main/model/queues/tree'
import { optional } from '../app/action'
import { t } from '../app/i18n'
import { lab, useLive } from '../app/lab'
import CheckField from '../parts/CheckField.vue'
import ConfirmDialog from '../parts/ConfirmDialog.vue'
import GrantNote from '../parts/GrantNote.vue'
import TextField from '../parts/TextField.vue'
import MemberKeys from './MemberKeys.vue'
import PublicKeyField from './PublicKeyField.vue'

const { member } = defineProps<{ member: Member; isOwner: boolean }>()
defineEmits<{ close: [] }>()
const { data: inForce } = useLive('queues.plan', ['queues', 'offers'])
const typed = reactive({ name: member.name, groups: member.groups.join(', '), admin: member.admin, keys: '' })
const removing = ref(false)
const edited = computed(() => ({ name: member.name, groups: splitList(typed.groups), admin: typed.admin }))

/** Follows the form, so the effect of a change shows before it is saved. */
const access = computed(() => {
  if (!inForce.value) return []
  const { plan, partitions } = inForce.value
  const root = known(listQueues(plan.root)[0])
  return partitions.flatMap(({ label, total }) =>
    [...resolveShares(root, label, total)].flatMap(([queue, fractions]) => {
      const grant =
        isLeaf(queue) && mayAskFor(queue, label) && strongestGrant({ ...member, ...edited.value }, queue)
      const subject = label ? t('members.onLabel', { queue: queue.path, label }) : queue.path
      return grant
        ? { subject, grant, ceiling: memberCeiling(plan, queue, fractions, total, member.name) }
        : []
    }),
  )
})

async function save(): Promise<void> {
  const keys = optional(typed.keys)
  if (keys) await lab.call('members.addKeys', { name: member.name, keys })
  typed.keys = ''
  await lab.call('members.update', { ...edited.value, newName: typed.name })
}
</script>

<template>
  <ConfirmDialog
    v-if="removing"
    :title="t('nodes.removeQuestion', { name: member.name })"
    :confirm="t('nodes.remove')"
    :work="() => lab.call('members.remove', { name: member.name, cancelJobs: true })"
    @close="$emit('close')"
  >
    <ul class="points">
      <li v-for="each in ['access', 'enrolment', 'jobs', 'lists']" :key="each">
        {{ t(`members.removal.${each}`) }}
      </li>
    </ul>
  </ConfirmDialog>
  <ConfirmDialog v-else :title="member.name" :confirm="t('app.save')" :work="save" @close="$emit('close')">
    <div class="columns">
      <TextField v-model="typed.name" name="name" :label="t('terms.name')" />
      <TextField
        v-model="typed.groups"
        name="groups"
        :label="t('terms.groups')"
        :hint="t('members.groupsHint')"
      />
    </div>
    <CheckField v-model="typed.admin" :label="t('members.admin')" :hint="t('members.adminHint')" />
    <template v-if="!isOwner">
      <MemberKeys :member="member" />
      <PublicKeyField v-model="typed.keys" :label="t('members.addKey')" />
    </template>
    <h3>{{ t('members.canGet') }}</h3>
    <div class="stack scrolls">
      <GrantNote v-for="entry in access" :key="entry.subject" v-bind="entry" />
      <p v-if="access.length === 0" class="muted">{{ t('members.noAccess') }}</p>
    </div>
    <template #more
      ><button v-if="!isOwner" type="button" class="danger" @click="removing = true">
        {{ t('members.remove') }}
      </button></template
    >
  </ConfirmDialog>
</template>
