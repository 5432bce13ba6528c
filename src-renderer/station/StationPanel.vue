<script setup lang="ts">
import { computed, ref } from 'vue'
import { RouterLink, useRoute, useRouter } from 'vue-router'
import { ageInWords } from '../../src-main/contract/words/en/data'
import { t } from '../app/i18n'
import { lab, now, useLive } from '../app/lab'
import { useStanding } from '../app/standing'
import ConfirmDialog from '../parts/ConfirmDialog.vue'
import ProblemNote from '../parts/ProblemNote.vue'
import MoveDialog from './MoveDialog.vue'
import WorkNote from './WorkNote.vue'

const [route, router] = [useRoute(), useRouter()]
const { computer, remote } = useStanding()
const { data: nodes } = useLive('nodes.list', ['offers'])
const candidates = computed(() => nodes.value?.filter(({ address }) => address))
const station = computed(() => remote.value?.station)
const mustWait = computed(() => Boolean(computer.value?.work ?? remote.value?.problem))
const takingBackFrom = ref<string>()
</script>

<template>
  <section v-if="computer" class="panel stack narrow" :aria-label="t('station.title')">
    <h2>{{ t('station.title') }}</h2>
    <template v-if="station">
      <p class="muted">{{ t('station.thereLead', { node: station.node }) }}</p>
      <dl class="facts">
        <div>
          <dt>{{ t('terms.node') }}</dt>
          <dd>
            <RouterLink :to="{ name: 'node', params: { name: station.node } }">{{ station.node }}</RouterLink>
          </dd>
        </div>
        <div>
          <dt>{{ t('station.startsBy') }}</dt>
          <dd>{{ t(`station.starters.${station.startsBy}`) }}</dd>
        </div>
        <div>
          <dt>{{ t('station.backup') }}</dt>
          <dd>
            {{
              station.backup
                ? t('station.old', { age: ageInWords(station.backup, now) })
                : t('station.noBackup')
            }}
          </dd>
        </div>
        <div class="whole">
          <dt>{{ t('nodes.folder') }}</dt>
          <dd class="code">{{ station.folder }}</dd>
        </div>
      </dl>
      <ProblemNote v-if="!remote?.problem" :problem="station.backupProblem" />
      <div>
        <button :disabled="mustWait" @click="takingBackFrom = station.node">
          {{ t('station.takeBack.button') }}
        </button>
      </div>
    </template>
    <template v-else>
      <p class="muted">{{ t('station.hereLead') }}</p>
      <div class="row">
        <button :disabled="mustWait || !candidates?.length" @click="router.replace('/settings?move')">
          {{ t('station.move.button') }}
        </button>
        <span v-if="candidates?.length === 0" class="muted">{{ t('station.move.noNodes') }}</span>
      </div>
    </template>
    <p v-if="computer.leftovers.length > 0" class="banner warning">
      {{ t('station.leftovers', { nodes: computer.leftovers.join(', ') }) }}
    </p>

    <MoveDialog
      v-if="'move' in route.query && candidates?.length"
      :nodes="candidates"
      @close="router.replace('/settings')"
    />
    <ConfirmDialog
      v-if="takingBackFrom"
      :title="t('station.takeBack.question', { node: takingBackFrom })"
      :confirm="t('station.takeBack.confirm')"
      :work="() => lab.call('computer.takeBack', {})"
      @close="takingBackFrom = undefined"
    >
      <p>{{ t('station.takeBack.lead') }}</p>
      <WorkNote />
    </ConfirmDialog>
  </section>
</template>

<style scoped>
.facts {
  grid-template-columns: repeat(3, minmax(0, 1fr));
}
</style>
