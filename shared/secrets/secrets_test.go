package secrets_test

import (
	"strings"
	"testing"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/trawl/trawl/localstack/test/servertest"
	"github.com/trawl/trawl/shared/database"
	"github.com/trawl/trawl/shared/fault"
	"github.com/trawl/trawl/shared/secrets"
)

func TestMain(m *testing.M) { servertest.Main(m) }

const value = "hunter2 ünï\x00code"

// withToken returns a store in which the default tenant has set TOKEN.
func withToken(t *testing.T) (*secrets.Store, *pgxpool.Pool) {
	t.Parallel()
	db := servertest.Pool(t)
	store := secrets.New(db, "the key")
	_, err := store.Set(t.Context(), database.DefaultTenant, "TOKEN", value)
	require.NoError(t, err)
	return store, db
}

func TestAValueIsSetReplacedAndDeleted(t *testing.T) {
	store, _ := withToken(t)
	ctx, tenant := t.Context(), database.DefaultTenant
	values, err := store.Values(ctx, tenant, []string{"TOKEN", "UNSET"})
	require.NoError(t, err)
	assert.Equal(t, map[string]string{"TOKEN": value}, values)

	replaced, err := store.Set(ctx, tenant, "TOKEN", "another")
	require.NoError(t, err)
	assert.True(t, replaced.UpdatedAt.After(replaced.CreatedAt))
	values, err = store.Values(ctx, tenant, []string{"TOKEN"})
	require.NoError(t, err)
	assert.Equal(t, "another", values["TOKEN"])

	require.NoError(t, store.Delete(ctx, tenant, "TOKEN"))
	require.ErrorIs(t, store.Delete(ctx, tenant, "TOKEN"), secrets.ErrNotSet)
	listed, err := store.List(ctx, tenant)
	require.NoError(t, err)
	assert.Empty(t, listed)
}

func TestPostgresNeverHoldsTheValue(t *testing.T) {
	_, db := withToken(t)
	var sealed []byte
	require.NoError(t, db.QueryRow(t.Context(), `SELECT sealed FROM secrets`).Scan(&sealed))
	assert.NotContains(t, string(sealed), "hunter2")
}

func TestAValueOpensOnlyUnderItsTenantAndName(t *testing.T) {
	store, db := withToken(t)
	ctx, other := t.Context(), uuid.New()
	_, err := db.Exec(ctx, `INSERT INTO tenants (id, name) VALUES ($1, 'other')`, other)
	require.NoError(t, err)
	values, err := store.Values(ctx, other, []string{"TOKEN"})
	require.NoError(t, err)
	assert.Empty(t, values)

	for name, tenant := range map[string]uuid.UUID{"TOKEN": other, "COPY": database.DefaultTenant} {
		_, err = db.Exec(ctx, `INSERT INTO secrets (tenant_id, name, sealed) SELECT $1, $2, sealed FROM secrets LIMIT 1`, tenant, name)
		require.NoError(t, err)
		_, err = store.Values(ctx, tenant, []string{name})
		assert.ErrorIs(t, err, secrets.ErrWrongKey, name)
	}
}

func TestAWrongOrMissingKeyIsNamed(t *testing.T) {
	_, db := withToken(t)
	ctx, tenant := t.Context(), database.DefaultTenant
	for key, want := range map[string]error{"": secrets.ErrNoKey, "another key": secrets.ErrWrongKey} {
		_, err := secrets.New(db, key).Values(ctx, tenant, []string{"TOKEN"})
		require.ErrorIs(t, err, want)
		assert.Regexp(t, `ENV\.TOKEN.*TRAWL_SECRET_KEY`, err.Error())
	}
	keyless := secrets.New(db, "")
	_, err := keyless.Set(ctx, tenant, "NEW", value)
	require.ErrorIs(t, err, secrets.ErrNoKey)
	_, err = keyless.Values(ctx, tenant, nil)
	assert.NoError(t, err, "a job that uses no ENV needs no key")
}

func TestARefusalDoesNotQuoteTheValue(t *testing.T) {
	store, _ := withToken(t)
	for name, value := range map[string]string{"TOKEN=hunter2": "hunter2", "1ST": "hunter2", "EMPTY": "", "LONG": strings.Repeat("hunter2", 10_000)} {
		_, err := store.Set(t.Context(), database.DefaultTenant, name, value)
		require.ErrorAs(t, err, new(fault.List), name)
		assert.NotContains(t, err.Error(), "hunter2")
	}
}
