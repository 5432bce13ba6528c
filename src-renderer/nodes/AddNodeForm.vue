<script setup lang="ts">
import { Laptop, ListChecks } from '@lucide/vue'
import { computed, reactive, ref } from 'vue'
import { useRouter } from 'vue-router'
import { DEFAULT_FOLDER } from '../../src-main/model/node'
import { Refusal } from '../../src-main/model/notices'
import { parsePort } from '../../src-main/model/onboarding'
import { parseTargetList } from '../../src-main/model/target-list'
import { optional, useAction } from '../app/action'
import { t } from '../app/i18n'
import { useStanding } from '../app/standing'
import ActionForm from '../parts/ActionForm.vue'
import CheckField from '../parts/CheckField.vue'
import KeyFileField from '../parts/KeyFileField.vue'
import TextField from '../parts/TextField.vue'
import ArrivalList from './ArrivalList.vue'
import HostPicker from './HostPicker.vue'
import TargetPreview from './TargetPreview.vue'
import { targetsOrNone, useArrivals } from './arrivals'

const action = useAction()
const router = useRouter()
const { arrivals, shown } = useArrivals()
const { status } = useStanding()
const typed = reactive({
  target: '',
  port: '',
  keyFile: '',
  sshConfig: '',
  name: '',
  folder: '',
  dedicated: false,
})
const isPicking = ref(false)
const isBusy = computed(() => action.busy || shown.value.isBusy)
const several = computed(() => targetsOrNone(() => parseTargetList(typed.target)))

async function add(targets: (string | null)[]): Promise<void> {
  if (arrivals.isBusy) return
  const added = arrivals.add(targets, {
    port: optional(typed.port, parsePort),
    keyFile: optional(typed.keyFile),
    sshConfig: optional(typed.sshConfig),
    name: targets.length === 1 ? optional(typed.name) : undefined,
    folder: optional(typed.folder),
    dedicated: typed.dedicated,
    interactive: true,
  })
  isPicking.value = false
  // The overview drops this form as soon as the first of them is in.
  if (targets.length > 1) await router.push('/nodes')
  await added
  const [first] = arrivals.all
  if (targets.length === 1 && first?.problem) throw Refusal.of(first.problem)
  // The rest usually holds for the next machine too.
  Object.assign(typed, { target: '', name: '' })
}
</script>

<template>
  <ActionForm :action="action" :work="() => add(parseTargetList(typed.target))">
    <HostPicker
      v-if="isPicking"
      :ssh-config="optional(typed.sshConfig)"
      @add="(targets) => action.run(() => add(targets()))"
      @edit="action.problem = undefined"
      @close="isPicking = false"
    />
    <TextField
      v-else
      v-model="typed.target"
      name="target"
      :label="t('nodes.target')"
      :hint="t('nodes.targetHint')"
      placeholder="user@host"
    >
      <button class="primary" :disabled="isBusy">{{ t('nodes.add') }}</button>
      <button type="button" :disabled="isBusy" @click="isPicking = true">
        <ListChecks />{{ t('nodes.several') }}
      </button>
      <button
        v-if="status?.canUseThisComputer"
        type="button"
        :disabled="isBusy"
        @click="action.run(() => add([null]))"
      >
        <Laptop />{{ t('nodes.useThisComputer') }}
      </button>
    </TextField>
    <TargetPreview v-if="!isPicking && !isBusy && several.length > 1" :targets="several" />
    <details>
      <summary>{{ t('nodes.more') }}</summary>
      <div class="stack">
        <div class="columns">
          <TextField v-model="typed.port" name="port" :label="t('nodes.port')" placeholder="22" />
          <TextField
            v-if="!isPicking"
            v-model="typed.name"
            name="name"
            :label="t('terms.name')"
            :placeholder="t('nodes.itsHostName')"
          />
          <TextField
            v-model="typed.folder"
            name="folder"
            :label="t('nodes.folder')"
            :placeholder="DEFAULT_FOLDER"
          />
        </div>
        <KeyFileField v-model="typed.keyFile" />
        <TextField
          v-model="typed.sshConfig"
          name="sshConfig"
          :label="t('nodes.sshConfig')"
          placeholder="~/.ssh/config"
        />
        <CheckField
          v-model="typed.dedicated"
          :label="t('nodes.dedicated')"
          :hint="t('nodes.dedicatedHint')"
        />
      </div>
    </details>
    <ArrivalList :is-problem-shown="action.problem !== undefined" />
  </ActionForm>
</template>
