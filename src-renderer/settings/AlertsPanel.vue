<script setup lang="ts">
import { CircleAlert, CircleCheck } from '@lucide/vue'
import { ref, shallowRef } from 'vue'
import type { Input } from '../../src-main/contract/inputs'
import { JOB_CHOICES, type AlertChoice } from '../../src-main/model/alerts'
import { problemOf, type Problem } from '../../src-main/model/notices'
import { useAction } from '../app/action'
import { formatMoment, say, t } from '../app/i18n'
import { lab, useLive } from '../app/lab'
import ActionForm from '../parts/ActionForm.vue'
import CheckField from '../parts/CheckField.vue'
import ProblemNote from '../parts/ProblemNote.vue'
import SelectField from '../parts/SelectField.vue'
import TextField from '../parts/TextField.vue'

const { data: alerts } = useLive('alerts.get', ['settings'])
const [saving, testing] = [useAction(), useAction()]
const url = ref('')
const problem = shallowRef<Problem>()

/** It is no `Action`, which would drop a choice that is made before the last one is answered. */
async function update(change: Input<'alerts.update'>): Promise<void> {
  problem.value = await lab.call('alerts.update', change).then(() => undefined, problemOf)
}

const chooseJobs = (where: 'desktop' | 'webhook', jobs: string) =>
  update({ [where]: { jobs: jobs as AlertChoice['jobs'] } })
const jobWord = (choice: string) => t(`alerts.jobChoices.${choice}`)

async function saveUrl(): Promise<void> {
  await lab.call('alerts.update', { url: url.value })
  url.value = ''
}
</script>

<template>
  <template v-if="alerts">
    <ProblemNote class="narrow" :problem="problem" />
    <section class="panel stack narrow" :aria-label="t('alerts.desktop')">
      <h2>{{ t('alerts.desktop') }}</h2>
      <p class="muted">{{ t('alerts.desktopLead') }}</p>
      <SelectField
        :model-value="alerts.desktop.jobs"
        name="desktopJobs"
        :label="t('alerts.desktopJobs')"
        :options="[...JOB_CHOICES]"
        :word="jobWord"
        @update:model-value="chooseJobs('desktop', $event)"
      />
      <CheckField
        v-if="alerts.desktop.jobs !== 'none'"
        :model-value="alerts.desktop.othersJobs"
        :label="t('alerts.othersJobs')"
        @update:model-value="update({ desktop: { othersJobs: $event } })"
      />
      <CheckField
        :model-value="alerts.desktop.nodes"
        :label="t('alerts.nodes')"
        :hint="t('alerts.nodesHint')"
        @update:model-value="update({ desktop: { nodes: $event } })"
      />
    </section>
    <section class="panel stack narrow" :aria-label="t('alerts.webhook')">
      <h2>{{ t('alerts.webhook') }}</h2>
      <p class="muted">{{ t('alerts.webhookLead') }}</p>
      <ActionForm :action="saving" :work="saveUrl">
        <TextField
          v-model="url"
          name="url"
          autocomplete="off"
          :label="t('alerts.url')"
          :hint="alerts.host ? t('alerts.replaceHint', { host: alerts.host }) : t('alerts.urlHint')"
        >
          <button :disabled="!url.trim()">{{ t(alerts.host ? 'alerts.replace' : 'alerts.set') }}</button>
        </TextField>
      </ActionForm>
      <template v-if="alerts.host">
        <SelectField
          :model-value="alerts.webhook.jobs"
          name="webhookJobs"
          :label="t('alerts.webhookJobs')"
          :options="[...JOB_CHOICES]"
          :word="jobWord"
          @update:model-value="chooseJobs('webhook', $event)"
        />
        <CheckField
          :model-value="alerts.webhook.nodes"
          :label="t('alerts.nodes')"
          @update:model-value="update({ webhook: { nodes: $event } })"
        />
        <p class="banner" :class="{ danger: alerts.last?.problem }" role="status">
          <component :is="alerts.last.problem ? CircleAlert : CircleCheck" v-if="alerts.last" />
          <span class="grow">
            <template v-if="!alerts.last">{{ t('alerts.nothingYet') }}</template>
            <template v-else-if="alerts.last.problem">
              {{ t('alerts.failed', { time: formatMoment(alerts.last.at), why: say(alerts.last.problem) }) }}
            </template>
            <template v-else>{{ t('alerts.delivered', { time: formatMoment(alerts.last.at) }) }}</template>
            {{ alerts.waiting > 0 ? t('alerts.waiting', alerts.waiting) : '' }}
            {{ alerts.dropped > 0 ? t('alerts.dropped', alerts.dropped) : '' }}
          </span>
        </p>
        <div class="row">
          <!-- The result of a test shows above, as that of the last post. -->
          <button :disabled="testing.busy" @click="testing.run(() => lab.call('alerts.test', {}))">
            {{ t(testing.busy ? 'alerts.testing' : 'alerts.test') }}
          </button>
          <button @click="update({ url: null })">{{ t('alerts.off') }}</button>
        </div>
      </template>
    </section>
  </template>
</template>
