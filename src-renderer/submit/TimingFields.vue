<script setup lang="ts">
import { t } from '../app/i18n'
import CheckField from '../parts/CheckField.vue'
import TextField from '../parts/TextField.vue'
import { draft } from './draft'
</script>

<template>
  <div class="columns">
    <TextField v-model="draft.after" name="after" :label="t('terms.after')" :hint="t('submit.afterHint')" />
    <TextField
      v-model="draft.afterAny"
      name="afterAny"
      :label="t('terms.afterAny')"
      :hint="t('submit.afterAnyHint')"
    />
    <TextField
      v-model="draft.start"
      name="startAt"
      :label="t('terms.startAt')"
      :hint="t('submit.startHint')"
    />
    <TextField
      v-model="draft.retries"
      name="retries"
      :label="t('terms.retries')"
      :hint="t('submit.retriesHint')"
      placeholder="0"
    />
  </div>
  <CheckField v-model="draft.held" :label="t('submit.hold')" :hint="t('submit.holdHint')" />
</template>
