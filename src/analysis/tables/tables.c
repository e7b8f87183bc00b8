#include "analysis/tables/tables.h"

const struct table_kind *const table_kinds[] = {
	&table_flat,  &table_lines,    &table_threads, &table_graph,    &table_tree,
	&table_spans, &table_counters, &table_batches, &table_elements, &table_frames,
};

const size_t table_kind_count = ARRAY_LEN(table_kinds);

const struct table_kind *table_kind_find(const char *name)
{
	for (size_t i = 0; i < table_kind_count; i++)
		if (strcmp(table_kinds[i]->name, name) == 0)
			return table_kinds[i];
	return NULL;
}

const struct preorder *table_source_preorder(const struct table_source *source)
{
	if (!source->preorder->nodes)
		*source->preorder = preorder_of(source->functions, NULL);
	return source->preorder;
}

struct table table_build(const struct table_kind *kind, const struct table_source *source, struct table_order order)
{
	const struct profile *profile = source->model->profile;
	struct table table = { .name = kind->name, .title = kind->title, .unit = profile_unit(profile) };
	table_set_columns(&table, kind->columns, profile->differential);
	table_set_order(&table, order);
	kind->add_rows(&table, source);
	table_finish(&table);
	return table;
}
