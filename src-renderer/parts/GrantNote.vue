<script setup lang="ts">
import type { Grant } from '../../src-main/model/queues/access'
import type { Ceiling } from '../../src-main/model/queues/ceiling'
import { formatResources } from '../../src-main/model/units'
import { t } from '../app/i18n'

defineProps<{ subject: string; grant: Grant; ceiling?: Ceiling }>()
</script>

<template>
  <div>
    <strong>{{ subject }}</strong>
    {{
      grant.through === 'labAdmin'
        ? t('access.labAdmin')
        : t(`access.${grant.through}.${grant.list}`, { ...grant })
    }}
    <small v-if="ceiling" class="muted">
      {{
        t(ceiling.isByMemberLimit ? 'access.atMostAndOne' : 'access.atMost', {
          amount: formatResources(ceiling.resources),
        })
      }}
      <template v-for="(most, limit) in ceiling.jobs" :key="limit">{{
        ' ' + t(`access.${limit}`, { most })
      }}</template>
    </small>
  </div>
</template>

<style scoped>
small {
  display: block;
}
</style>
