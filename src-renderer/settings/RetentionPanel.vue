<script setup lang="ts">
import { reactive, watch } from 'vue'
import { RouterLink } from 'vue-router'
import { parseInteger } from '../../src-main/model/units'
import { optional, useAction } from '../app/action'
import { t } from '../app/i18n'
import { lab, useLive } from '../app/lab'
import ActionForm from '../parts/ActionForm.vue'
import TextField from '../parts/TextField.vue'

const FIELDS = ['folderDays', 'logDays'] as const
const action = useAction()
const { data: rule } = useLive('retention.get', ['settings', 'use'])
const typed = reactive({ folderDays: '', logDays: '' })
for (const field of FIELDS)
  watch(
    () => rule.value?.[field],
    (days) => (typed[field] = String(days ?? '')),
  )

const daysIn = (field: (typeof FIELDS)[number]) =>
  optional(typed[field], (text) => parseInteger(text, field)) ?? null
const save = () => lab.call('retention.set', { folderDays: daysIn('folderDays'), logDays: daysIn('logDays') })
</script>

<template>
  <ActionForm v-if="rule" :action="action" :work="save" class="panel narrow" :aria-label="t('files.cleanUp')">
    <h2>{{ t('files.cleanUp') }}</h2>
    <p class="muted">{{ t('retention', { rule }) }}</p>
    <div class="columns">
      <TextField
        v-for="field in FIELDS"
        :key="field"
        v-model="typed[field]"
        :name="field"
        :label="t(`files.${field}`)"
        :placeholder="t('files.forEver')"
      />
    </div>
    <template #buttons>
      <button :disabled="FIELDS.every((field) => typed[field] === String(rule?.[field] ?? ''))">
        {{ t('files.saveRule') }}
      </button>
      <RouterLink v-if="rule.uncollectedJobs > 0" to="/jobs?files=uncollected">{{
        t('files.uncollectedJobs', rule.uncollectedJobs)
      }}</RouterLink>
    </template>
  </ActionForm>
</template>
